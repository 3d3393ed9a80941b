import { createElement } from 'react';
import { toast } from 'sonner';
import { objectOf } from '../../src/core/client/envelope.ts';
import { HOUR } from '../../src/core/rules/dates.ts';

const PAUSE = 6 * HOUR;
const NOTICE = 'A new version is available. Click here to reload.';

/** This page's own build, as the build wrote it into both the code and the version file. */
const BUILT = Number(import.meta.env.VITE_BUILT);
let checkedAt = Date.now();

/** A page that has just been loaded is current, so the first look comes after the pause too. */
export async function lookForNewVersion(): Promise<void> {
  if (Date.now() - checkedAt < PAUSE) return;
  checkedAt = Date.now();
  const answer = await fetch(`/version.json?time=${checkedAt}`)
    .then((response): Promise<unknown> => response.json())
    .catch(() => undefined);
  if (Number(objectOf(answer).built) > BUILT)
    toast.info(
      createElement(
        'button',
        { type: 'button', className: 'text-left', onClick: () => location.reload() },
        NOTICE,
      ),
      { duration: Infinity },
    );
}
