import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { Navigate, Outlet, useLocation, useNavigate } from 'react-router';
import type { ApiError } from '../src/core/api/errors.ts';
import { guardRoute, isOwnPath, type RouteRules } from '../src/core/rules/navigation.ts';
import { webPaths } from '../src/core/rules/web-paths.ts';
import { onDetour } from './data/detours.ts';
import { endSession, UserContext, useVisitor } from './data/session.ts';
import { store, stored } from './data/stored.ts';
import { LoadFailure } from './kit/Loaded.tsx';
import { MinimalLayout } from './layouts/MinimalLayout.tsx';

/** Refusals that concern the session, from any call on any page, end up here. */
export function useDetours(): void {
  const navigate = useNavigate();
  const follow = useEffectEvent((detour: 'login' | 'blocked' | 'landing', error: unknown) => {
    // The guard then remembers the path and goes to login.
    if (detour === 'login') return endSession();
    const { code, message } = error as ApiError;
    void navigate(webPaths[detour], { replace: true, state: { code, message } });
  });
  useEffect(() => onDetour((detour, error) => follow(detour, error)), []);
}

function ToLogin(): ReactNode {
  const { pathname, search } = useLocation();
  const path = pathname + search;
  useEffect(() => store('redirectPath', path), [path]);
  return <Navigate to={webPaths.login} replace />;
}

function ToRememberedPath(): ReactNode {
  const path = stored('redirectPath');
  return <Navigate to={path !== null && isOwnPath(path) ? path : webPaths.landing} replace />;
}

/** Applies the navigation guard to the routes within it. */
export function Guard(rules: RouteRules): ReactNode {
  const query = useVisitor();
  const visitor = query?.data;
  const verdict = guardRoute(rules, visitor);
  const { pathname, search } = useLocation();
  // A page that the guard itself leads to is a stop on the way, unless it is the one that was asked for.
  const isGoal = !rules.name || stored('redirectPath') === pathname + search;
  const hasArrived = verdict === 'allow' && !rules.open && isGoal;
  useEffect(() => void (hasArrived && store('redirectPath', null)), [hasArrived]);

  if (query && !visitor) {
    return (
      query.error && (
        <MinimalLayout title="The panel is not available">
          <LoadFailure query={query} />
        </MinimalLayout>
      )
    );
  }
  if (verdict === 'login') return <ToLogin />;
  if (verdict === 'landing' && rules.open) return <ToRememberedPath />;

  if (verdict !== 'allow')
    return <Navigate to={webPaths[verdict === 'post-signup' ? 'postSignup' : verdict]} replace />;
  return (
    <UserContext value={visitor}>
      <Outlet />
    </UserContext>
  );
}
