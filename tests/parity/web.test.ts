import { useBrowser } from '../support/browser.ts';
import { throughWeb } from './drivers.ts';
import { testEveryAction } from './suite.ts';

testEveryAction(throughWeb, { newPage: useBrowser() });
