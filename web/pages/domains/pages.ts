// Fetched as one piece.
export { SiteCertificates } from './Certificates.tsx';
export { AllDomains, SiteDomains } from './DomainLists.tsx';
export { AddDomainForm, DomainSettings, OrderSsl, SetUpCertificate } from './DomainPages.tsx';
export { DomainWizard } from './DomainWizard.tsx';
