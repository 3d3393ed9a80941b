// `npm start`: set up whatever is missing, then run the demo.
import { createRequire } from 'node:module';
import { installAndBuild, PANEL, prepareMachine } from './checkout.js';

installAndBuild();
if (!prepareMachine()) console.error('Starting without the hosting stack.');

// In this very process, so that Ctrl-C and SIGTERM reach the platform itself.
process.argv = [process.execPath, PANEL, 'serve', '--demo', ...process.argv.slice(2)];
createRequire(import.meta.url)(PANEL);
