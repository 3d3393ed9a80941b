import { allActions } from '../../src/core/actions/registry.ts';
import { throughTui } from './drivers.ts';
import { testActions } from './suite.ts';

testActions(allActions, throughTui);
