import {
  deploymentName,
  deployNow,
  deployRef,
  deployUpload,
  rollBack,
  rollBackTo,
} from '../actions/deployments.ts';
import {
  disconnectGit,
  editGit,
  forgetHostKey,
  refreshDeploymentUrl,
  replaceDeployKey,
  testGit,
} from '../actions/git.ts';
import type { Deployment } from '../api/deployments.ts';
import { NOT_CONNECTED, type Repository } from '../api/git.ts';
import type { Site } from '../api/sites.ts';
import { formatDateTime } from '../rules/dates.ts';
import { deployPathText } from '../rules/git.ts';
import { statusColumn } from './status.ts';
import { NONE, type Column, type View } from './view.ts';

function column(
  label: string,
  text: (git: Repository) => string | null | undefined,
  copy?: true,
): Column<Site> {
  return { label, text: ({ git }) => (git && text(git)) || NONE, copy };
}

export const gitColumns = {
  repository: column('Repository', (git) => git.repodef, true),
  branch: column('Branch', (git) => git.branch),
  path: column('Deploy path', (git) => deployPathText(git.localpath)),
  date: column(
    'Last deployment',
    (git) => git.last_trigger && `${formatDateTime(git.last_trigger)} UTC`,
  ),
  commit: column('Commit', (git) => git.commit, true),
  message: column('Message', (git) => git.last_message),
  method: column('Method', (git) =>
    git.atomic ? `atomic, sharing ${git.shared.join(', ') || 'nothing'}` : 'in place',
  ),
  build: column('Build command', (git) => git.build),
  autopull: column('Deploy on push', (git) => (git.autopull ? 'on' : 'off')),
  url: column('Deployment URL', (git) => git.deploymentUrl, true),
  secret: column('Webhook secret', (git) => git.webhookSecret, true),
  key: column('Deploy key', (git) => git.publickey, true),
  keysPage: column('Add it at', (git) => git.deployKeysUrl, true),
  hostKeys: column('Host key', (git) => git.hostKeys.join(', ')),
};

export const gitView: View<Site> = {
  title: 'Git',
  purpose: 'Deploy this site from a repository, by hand or on every push.',
  empty: NOT_CONNECTED,
  columns: [{ label: 'Site', text: (site) => site.title }],
  details: Object.values(gitColumns),
  actions: [
    deployNow,
    deployRef,
    rollBack,
    editGit,
    testGit,
    deployUpload,
    replaceDeployKey,
    refreshDeploymentUrl,
    forgetHostKey,
    disconnectGit,
  ],
  notice({ git }) {
    if (!git) return NOT_CONNECTED;
    if (git.last_status === 'failed') return 'The newest deployment failed. The history says why.';
    return git.isVerified ? null : 'The connection has not been tested yet.';
  },
};

const SOURCES: Record<Deployment['source'], string> = {
  git: 'by hand',
  push: 'push',
  upload: 'upload',
  rollback: 'rollback',
};

export const deploymentsView: View<Deployment> = {
  title: 'Deployments',
  purpose: 'What has been deployed, newest first.',
  empty: 'Nothing has been deployed yet.',
  columns: [
    { label: 'Deployed', text: deploymentName },
    {
      ...statusColumn,
      text: (row) => (row.isLive && row.status === 'completed' ? 'live' : statusColumn.text(row)),
    },
    { label: 'Source', text: (row) => SOURCES[row.source] },
    { label: 'Started (UTC)', text: (row) => formatDateTime(row.createdAt), dim: true },
    { label: 'Message', text: (row) => row.error ?? ((row.commit && row.message) || NONE) },
  ],
  actions: [rollBackTo],
};
