import type { Report } from '../../host/operations.ts';
import type { StackHandlers } from '../handlers.ts';
import { inInstallTurn } from '../install-turn.ts';
import { requireSite } from '../require-site.ts';
import type { Stack } from '../stack.ts';
import { Deploy } from './deploy.ts';
import { testRepository } from './git.ts';

type DeployOperation =
  | 'testRepository'
  | 'fetchRelease'
  | 'placeRelease'
  | 'buildRelease'
  | 'publishRelease'
  | 'findRelease'
  | 'endDeploy';

export function deployHandlers(stack: Stack): Pick<StackHandlers, DeployOperation> {
  const deploying =
    <Input extends { siteId: number }, T>(step: (deploy: Deploy, input: Input) => Promise<T>) =>
    (input: Input, signal: AbortSignal, report: (report: Report) => void): Promise<T> =>
      inInstallTurn(stack, input.siteId, (spec) => {
        const deploy = new Deploy(stack, spec, signal, report);
        return deploy.logging(() => step(deploy, input));
      });

  return {
    testRepository: ({ siteId, remote }, signal) =>
      testRepository(stack, requireSite(stack, siteId), remote, signal),
    fetchRelease: deploying((deploy, input) => deploy.fetch(input)),
    placeRelease: deploying((deploy, input) => deploy.place(input)),
    buildRelease: deploying((deploy, input) => deploy.build(input)),
    publishRelease: deploying((deploy, input) => deploy.publish(input)),
    findRelease: deploying((deploy, input) => deploy.find(input)),
    endDeploy: deploying((deploy, input) => deploy.end(input)),
  };
}
