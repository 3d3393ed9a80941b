import { identities } from '../../host/identities.ts';
import { tryRun } from '../../system/launch.ts';
import { asUser } from '../machine.ts';
import { findProgram } from '../programs.ts';
import type { Check } from './check.ts';

const FIX =
  'Use a virtual or real machine, or a container started with --privileged. Elsewhere set the ' +
  'sysctls kernel.unprivileged_userns_clone=1, user.max_user_namespaces=15000 and, on Ubuntu, ' +
  'kernel.apparmor_restrict_unprivileged_userns=0.';

const BWRAP_PROBE = ['--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', '/bin/true'];
const UNSHARE_PROBE = ['--map-root-user', '--pid', '--fork', '--mount-proc', '/bin/true'];

/** Falls back on util-linux, which Debian always has, so that it can run before any install. */
export const namespacesCheck: Check = {
  name: 'Namespaces',
  async run({ programPath, uidBase }) {
    if (process.platform !== 'linux') {
      return {
        problem: 'Sites can be hosted only on Linux.',
        fix: 'Run `panel serve` on a Debian machine, and `panel login --url` here.',
      };
    }
    const [bwrap, unshare, setpriv] = ['bwrap', 'unshare', 'setpriv'].map((name) =>
      findProgram(name, programPath),
    );
    const program = bwrap ?? unshare;
    if (!program || !setpriv) {
      return { problem: 'bubblewrap or util-linux is not installed.', fix: 'Run `panel setup`.' };
    }
    const probe = { program, args: bwrap ? BWRAP_PROBE : UNSHARE_PROBE };
    const { code, stderr } = await tryRun(asUser({ setpriv }, identities(uidBase).site(0), probe));
    if (code === 0) return 'sites can have sandboxes';
    const said = stderr.trim().split('\n')[0];
    return {
      problem: `This machine denies the namespaces that sandboxes need (${said}).`,
      fix: FIX,
    };
  },
};
