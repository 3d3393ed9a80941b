import { expect, it } from 'vitest';
import { failureIn } from '../../../../src/agent/deploy/git.ts';

const ADVICE = `fatal: Could not read from remote repository.

Please make sure you have the correct access rights
and the repository exists.
`;

it.each([
  [`ERROR: The account is suspended.\r\n${ADVICE}`, 'ERROR: The account is suspended.'],
  [ADVICE, 'The repository could not be read.'],
  ['remote: Counting objects\nfatal: early EOF\n', 'fatal: early EOF'],
])("names the cause of a failure that it does not know, and not git's advice", (said, cause) => {
  expect(failureIn(said)).toBe(`Git failed: ${cause}`);
});
