import { useQuery } from '@tanstack/react-query';
import { CircleCheck, CircleX, X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Link } from 'react-router';
import { copiedText, COPY_FAILED, copyName } from '../../src/core/actions/copies.ts';
import { copiesApi, isCopying, type SiteCopy } from '../../src/core/api/copies.ts';
import { hasStatus } from '../../src/core/api/errors.ts';
import { OVERWRITE_TOPICS } from '../../src/core/api/overwrite.ts';
import { SECOND } from '../../src/core/rules/dates.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { forgetCopy, type FollowedCopy } from '../data/followed-copies.ts';
import { refreshTopics } from '../data/query-client.ts';
import { useSession } from '../data/session.ts';
import { Button, Spinner } from '../kit/Button.tsx';

const POLL_PAUSE = 5 * SECOND;

function useCopy({ siteId, jobId }: FollowedCopy): SiteCopy | undefined {
  const { client } = useSession();
  const { data, error } = useQuery({
    queryKey: ['followed copy', jobId],
    queryFn: () => client.call(copiesApi.show, { siteId, jobId }),
    meta: { topics: [] },
    // A poll that fails is simply made again.
    refetchInterval: ({ state }) => (!state.data || isCopying(state.data)) && POLL_PAUSE,
  });
  const [isGone, hasEnded] = [hasStatus(error, 404), data !== undefined && !isCopying(data)];
  useEffect(() => void (isGone && forgetCopy(jobId)), [isGone, jobId]);
  useEffect(() => void (hasEnded && refreshTopics(OVERWRITE_TOPICS)), [hasEnded]);
  return data;
}

function noticeOf(copy: SiteCopy): { icon: ReactNode; text: string; to: string } {
  const { targetBoltId: boltId, targetId, status } = copy;
  if (status === 'COMPLETED')
    return {
      icon: <CircleCheck className="size-4 text-good" />,
      text: copiedText(copy),
      to: webPaths.site(boltId, targetId),
    };
  const to = webPaths.siteCopy(boltId, targetId);
  if (status === 'FAILED')
    return { icon: <CircleX className="size-4 text-bad" />, text: COPY_FAILED, to };
  return { icon: <Spinner />, text: `Copying ${copyName(copy)}…`, to };
}

function CopyNotice({ followed }: { readonly followed: FollowedCopy }): ReactNode {
  const copy = useCopy(followed);
  if (!copy) return null;
  const { icon, text, to } = noticeOf(copy);
  return (
    <div
      role="status"
      className="flex items-center gap-3 rounded-lg border bg-surface py-2 pr-2 pl-4 shadow-lg"
    >
      <span aria-hidden>{icon}</span>
      <Link to={to} className="link min-w-0 flex-1 wrap-anywhere">
        {text}
      </Link>
      <Button look="quiet" aria-label="Dismiss" onClick={() => forgetCopy(copy.id)}>
        <X aria-hidden />
      </Button>
    </div>
  );
}

/** They stay, on every page and through a reload, until they are dismissed. */
export function CopyNotices({ copies }: { readonly copies: readonly FollowedCopy[] }): ReactNode {
  return (
    <aside
      aria-label="Site copies"
      className="fixed bottom-4 left-4 z-30 md:left-[262px] w-[min(24rem,calc(100vw-2rem))] space-y-2"
    >
      {copies.map((followed) => (
        <CopyNotice key={followed.jobId} followed={followed} />
      ))}
    </aside>
  );
}
