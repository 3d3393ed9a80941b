import { Suspense, type ReactNode } from 'react';
import { Navigate, Route, Routes } from 'react-router';
import { webPaths, type DomainPlace } from '../src/core/rules/web-paths.ts';
import { Guard, useDetours } from './Guard.tsx';
import { later } from './later.tsx';
import { ActingBanner } from './layouts/ActingBanner.tsx';
import { AppLayout } from './layouts/AppLayout.tsx';
import { BoltScope, SiteScope } from './layouts/scopes.tsx';
import { Blocked } from './pages/auth/Blocked.tsx';
import { LinkSignIn } from './pages/auth/LinkSignIn.tsx';
import { Login } from './pages/auth/Login.tsx';
import { Dashboard } from './pages/Dashboard.tsx';
import { STAFF_ROUTES, staffPage } from './staff-routes.tsx';

const account = (): Promise<typeof import('./pages/account/pages.ts')> =>
  import('./pages/account/pages.ts');
const bolts = (): Promise<typeof import('./pages/bolts/pages.ts')> =>
  import('./pages/bolts/pages.ts');
const sites = (): Promise<typeof import('./pages/sites/pages.ts')> =>
  import('./pages/sites/pages.ts');
const domains = (): Promise<typeof import('./pages/domains/pages.ts')> =>
  import('./pages/domains/pages.ts');
const tools = (): Promise<typeof import('./pages/tools/pages.ts')> =>
  import('./pages/tools/pages.ts');
const git = (): Promise<typeof import('./pages/git/pages.ts')> => import('./pages/git/pages.ts');
const backups = (): Promise<typeof import('./pages/backups/pages.ts')> =>
  import('./pages/backups/pages.ts');
const databases = (): Promise<typeof import('./pages/databases/pages.ts')> =>
  import('./pages/databases/pages.ts');
const statistics = (): Promise<typeof import('./pages/statistics/Statistics.tsx')> =>
  import('./pages/statistics/Statistics.tsx');
const cdn = (): Promise<typeof import('./pages/cdn/pages.ts')> => import('./pages/cdn/pages.ts');
const auth = (): Promise<typeof import('./pages/auth/pages.ts')> => import('./pages/auth/pages.ts');
const teams = (): Promise<typeof import('./pages/teams/pages.ts')> =>
  import('./pages/teams/pages.ts');
const billing = (): Promise<typeof import('./pages/billing/pages.ts')> =>
  import('./pages/billing/pages.ts');
const security = (): Promise<typeof import('./pages/security/pages.ts')> =>
  import('./pages/security/pages.ts');
const jobs = (): Promise<typeof import('./pages/Jobs.tsx')> => import('./pages/Jobs.tsx');

const [BOLT, SITE] = [':boltId', ':siteId'];
const DOMAIN: DomainPlace = [BOLT, SITE, ':name', ':domainId'];

const SHELL_ROUTES = (
  <Route element={<AppLayout />}>
    <Route path={webPaths.landing} element={<Dashboard />} />
    <Route path={webPaths.bolts} element={later(bolts, 'BoltList')} />
    <Route path={webPaths.allDomains} element={later(domains, 'AllDomains')} />
    <Route path={webPaths.orders} element={later(cdn, 'Orders')} />
    <Route path={webPaths.allSecurity} element={later(security, 'AllSecurity')} />
    <Route path={webPaths.securityCheckout} element={later(security, 'SecurityCheckout')} />
    <Route path={webPaths.securityPaid} element={later(security, 'SecurityPaid')} />
    <Route path={webPaths.vulnerabilities} element={later(security, 'AllVulnerabilities')} />
    <Route path={webPaths.jobs} element={later(jobs, 'JobList')} />
    <Route path={webPaths.malwareDetection} element={later(security, 'MalwareDetection')} />
    <Route path={webPaths.detection(':detectionId')} element={later(security, 'DetectionPage')} />
    <Route path={webPaths.job(':jobId')} element={later(jobs, 'JobPage')} />
    <Route path={webPaths.account} element={later(account, 'ProfilePage')} />
    <Route path={webPaths.userProfile} element={<Navigate to={webPaths.account} replace />} />
    <Route path={webPaths.deleteAccount} element={later(account, 'DeleteAccount')} />
    <Route path={webPaths.invitations} element={later(teams, 'Invitations')} />
    <Route path={webPaths.archive} element={later(bolts, 'Archive')} />
    <Route path={webPaths.tokens} element={later(account, 'Tokens')} />
    <Route path={webPaths.sshKeys} element={later(tools, 'UserKeys')} />
    <Route path={webPaths.sshKey(':keyId')} element={later(tools, 'KeyPage')} />
    <Route path={webPaths.appearance} element={later(account, 'Appearance')} />
    <Route path={webPaths.allocation(':accountId')} element={later(billing, 'Allocation')} />
    <Route element={<BoltScope />}>
      <Route path={webPaths.plan(BOLT)} element={later(billing, 'PlanAndBilling')} />
      <Route path={webPaths.switchPlan(BOLT)} element={later(billing, 'SwitchPlan')} />
      <Route path={webPaths.changeStorage(BOLT)} element={later(billing, 'ChangeStorage')} />
      <Route path={webPaths.bolt(BOLT)} element={later(bolts, 'BoltDashboard')} />
      <Route path={webPaths.sites(BOLT)} element={later(bolts, 'BoltSites')} />
      <Route path={webPaths.createSite(BOLT)} element={later(sites, 'CreateSite')} />
      <Route path={webPaths.databases(BOLT)} element={later(databases, 'BoltDatabases')} />
      <Route path={webPaths.boltBackups(BOLT)} element={later(backups, 'BoltBackups')} />
      <Route path={webPaths.backup(BOLT, ':backupId')} element={later(backups, 'BackupPage')} />
      <Route path={webPaths.createDatabase(BOLT)} element={later(databases, 'CreateDatabase')} />
      <Route path={webPaths.databaseResult(BOLT)} element={later(databases, 'DatabaseResult')} />
      <Route
        path={webPaths.database(BOLT, ':databaseId')}
        element={later(databases, 'DatabaseSettings')}
      />
      <Route path={webPaths.statistics(BOLT)} element={later(statistics, 'BoltStatistics')} />
      <Route path={webPaths.members(BOLT)} element={later(teams, 'Members')} />
      <Route path={webPaths.invite(BOLT)} element={later(teams, 'InviteMember')} />
      <Route path={webPaths.member(BOLT, ':userId')} element={later(teams, 'EditMember')} />
      <Route path={webPaths.boltSettings(BOLT)} element={later(bolts, 'BoltSettings')} />
    </Route>
    <Route element={<SiteScope />}>
      <Route path={webPaths.site(BOLT, SITE)} element={later(sites, 'SiteOverview')} />
      <Route path={webPaths.domains(BOLT, SITE)} element={later(domains, 'SiteDomains')} />
      <Route path={webPaths.addDomainForm(BOLT, SITE)} element={later(domains, 'AddDomainForm')} />
      <Route path={webPaths.domain(...DOMAIN)} element={later(domains, 'DomainSettings')} />
      <Route path={webPaths.orderSsl(...DOMAIN)} element={later(domains, 'OrderSsl')} />
      <Route
        path={webPaths.setUpCertificate(...DOMAIN)}
        element={later(domains, 'SetUpCertificate')}
      />
      <Route
        path={webPaths.certificates(BOLT, SITE)}
        element={later(domains, 'SiteCertificates')}
      />
      <Route path={webPaths.redirection(BOLT, SITE)} element={later(sites, 'Redirection')} />
      <Route path={webPaths.cronjobs(BOLT, SITE)} element={later(tools, 'Cronjobs')} />
      <Route path={webPaths.siteMail(BOLT, SITE)} element={later(tools, 'SiteMailList')} />
      <Route
        path={webPaths.siteMailItem(BOLT, SITE, ':mailId')}
        element={later(tools, 'SiteMailPage')}
      />
      <Route path={webPaths.goingLive(BOLT, SITE)} element={later(sites, 'GoingLive')} />
      <Route path={webPaths.siteSecurity(BOLT, SITE)} element={later(security, 'SiteSecurity')} />
      <Route path={webPaths.siteFirewall(BOLT, SITE)} element={later(security, 'SiteFirewall')} />
      <Route path={webPaths.siteMalware(BOLT, SITE)} element={later(security, 'SiteMalware')} />
      <Route
        path={webPaths.malwareScan(BOLT, SITE, ':scanId')}
        element={later(security, 'MalwareScanPage')}
      />
      <Route path={webPaths.blockLists(BOLT, SITE)} element={later(security, 'BlockLists')} />
      <Route
        path={webPaths.siteVulnerabilities(BOLT, SITE)}
        element={later(security, 'SiteVulnerabilities')}
      />
      <Route
        path={webPaths.vulnerability(BOLT, SITE, ':vulnerabilityId')}
        element={later(security, 'VulnerabilityPage')}
      />
      <Route path={webPaths.modules(BOLT, SITE)} element={later(security, 'Modules')} />
      <Route path={webPaths.variables(BOLT, SITE)} element={later(tools, 'Variables')} />
      <Route path={webPaths.logs(BOLT, SITE)} element={later(tools, 'Logs')} />
      <Route path={webPaths.access(BOLT, SITE)} element={later(tools, 'Access')} />
      <Route path={webPaths.siteSshKey(BOLT, SITE, ':keyId')} element={later(tools, 'KeyPage')} />
      <Route path={webPaths.backups(BOLT, SITE)} element={later(backups, 'SiteBackups')} />
      <Route path={webPaths.siteCopy(BOLT, SITE)} element={later(backups, 'SiteCopies')} />
      <Route path={webPaths.git(BOLT, SITE)} element={later(git, 'GitPage')} />
      <Route
        path={webPaths.siteDatabases(BOLT, SITE)}
        element={later(databases, 'SiteDatabases')}
      />
      <Route
        path={webPaths.siteDatabase(BOLT, SITE, ':databaseId')}
        element={later(databases, 'DatabaseSettings')}
      />
      <Route path={webPaths.php(BOLT, SITE)} element={later(sites, 'PhpSettings')} />
      <Route
        path={webPaths.siteStatistics(BOLT, SITE)}
        element={later(statistics, 'SiteStatistics')}
      />
      <Route path={webPaths.siteCache(BOLT, SITE)} element={later(sites, 'SiteCache')} />
      <Route path={webPaths.siteServer(BOLT, SITE)} element={staffPage('SiteServer')} />
      <Route path={webPaths.moving(BOLT, SITE)} element={later(sites, 'Moving')} />
      <Route path={webPaths.siteSettings(BOLT, SITE)} element={later(sites, 'SiteSettings')} />
    </Route>
    {STAFF_ROUTES}
  </Route>
);

const ROUTES = (
  <>
    <Route path={webPaths.auth} element={<LinkSignIn />} />
    <Route path={webPaths.blocked} element={<Blocked />} />
    <Route element={<Guard open="guest" />}>
      <Route path={webPaths.login} element={<Login />} />
      <Route path={webPaths.signup} element={later(auth, 'Signup')} />
    </Route>
    <Route path={webPaths.verifyEmail} element={later(auth, 'VerifyEmail')} />
    <Route path={webPaths.resetPassword} element={later(auth, 'ResetPassword')} />
    <Route element={<Guard name="post-signup" />}>
      <Route path={webPaths.postSignup} element={later(auth, 'PostSignup')} />
    </Route>
    <Route element={<Guard name="blocked" />}>
      <Route element={<AppLayout />}>
        <Route path={webPaths.billing} element={<Navigate to={webPaths.invoices} replace />} />
        <Route path={webPaths.invoices} element={later(billing, 'Invoices')} />
        <Route path={webPaths.invoice(':invoiceId')} element={later(billing, 'InvoicePage')} />
        <Route path={webPaths.creditNotes} element={later(billing, 'CreditNotes')} />
        <Route path={webPaths.checkout(':invoiceId')} element={later(billing, 'CheckoutPage')} />
      </Route>
    </Route>
    <Route element={<Guard name="security" />}>
      <Route element={<AppLayout />}>
        <Route path={webPaths.security} element={later(account, 'Security')} />
      </Route>
    </Route>
    <Route element={<Guard />}>
      <Route path={webPaths.sso} element={later(auth, 'FeedbackSignIn')} />
      <Route path={webPaths.siteRedirect} element={later(auth, 'SiteRedirect')} />
      <Route element={<AppLayout sidebar={false} />}>
        <Route path={webPaths.transfer(BOLT)} element={later(teams, 'AcceptTransfer')} />
      </Route>
      <Route path={webPaths.cdnWizard} element={later(cdn, 'CdnWizard')} />
      <Route path={webPaths.createBolt} element={later(bolts, 'BoltWizard')} />
      <Route element={<SiteScope />}>
        <Route path={webPaths.addDomain(BOLT, SITE)} element={later(domains, 'DomainWizard')} />
        <Route path={webPaths.newSiteCopy(BOLT, SITE)} element={later(backups, 'CopyWizard')} />
        <Route path={webPaths.connectGit(BOLT, SITE)} element={later(git, 'GitWizard')} />
      </Route>
      {SHELL_ROUTES}
    </Route>
    <Route path="*" element={<Navigate to={webPaths.landing} replace />} />
  </>
);

export function AppRoutes(): ReactNode {
  useDetours();
  return (
    <ActingBanner>
      <Suspense>
        <Routes>{ROUTES}</Routes>
      </Suspense>
    </ActingBanner>
  );
}
