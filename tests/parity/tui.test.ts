import { throughTui } from './drivers.ts';
import { testEveryAction } from './suite.ts';

testEveryAction(throughTui);
