// Fetched as one piece.
export { OrderSsl, SetUpCertificate } from './CertificatePages.tsx';
export { SiteCertificates } from './Certificates.tsx';
export { AllDomains, SiteDomains } from './DomainLists.tsx';
export { AddDomainForm, DomainSettings } from './DomainPages.tsx';
export { DomainWizard } from './DomainWizard.tsx';
