import { sendTestMail } from '../../src/core/actions/site-mail.ts';
import { siteMailApi, type SiteMail } from '../../src/core/api/site-mail.ts';
import type { Site } from '../../src/core/api/sites.ts';
import { mailNotice } from '../../src/core/rules/site-mail.ts';
import { siteMailView, whyNoText } from '../../src/core/views/site-mail.ts';
import { startAction } from '../actions/ActionDialog.tsx';
import { textLines } from '../kit/ValueList.tsx';
import { detailScreen } from '../screens/DetailScreen.tsx';
import { listScreen } from '../screens/ListScreen.tsx';
import type { Screen } from '../shell.ts';

/** Drawing more would slow the screen down. `panel mail show` prints all. */
const LONGEST_TEXT = 20_000;

function mailScreen(row: SiteMail): Screen {
  return detailScreen({
    view: siteMailView,
    row,
    load: (client) => client.call(siteMailApi.show, { siteId: row.environmentId, mailId: row.id }),
    more: (mail) =>
      // The list's row has no text yet.
      mail === row
        ? []
        : textLines((mail.text ?? whyNoText(mail)).slice(0, LONGEST_TEXT).split('\n')),
  });
}

export function siteMailScreen(site: Site): Screen {
  const notice = mailNotice(site);
  return listScreen<SiteMail>({
    view: {
      ...siteMailView,
      empty: [siteMailView.empty, notice].filter(Boolean).join(' '),
      sharedNotice: (mail) => notice ?? siteMailView.sharedNotice?.(mail) ?? null,
    },
    operation: siteMailApi.list,
    within: { siteId: site.id },
    create: (shell) => () => startAction(shell, sendTestMail, site),
    createLabel: 'test mail',
    enter: mailScreen,
  });
}
