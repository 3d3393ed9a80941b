// Writes V8's bytecode for a bundle. It runs in a bare Node of its own, since V8 accepts bytecode
// only under the very flags that it was made with, and the build's tools change those.
import { readFileSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

const [path] = process.argv.slice(2);
// Or only the outermost function would be compiled.
setFlagsFromString('--no-lazy');
const script = new Script(readFileSync(path, 'utf8'));
setFlagsFromString('--lazy');
writeFileSync(`${path}.bytecode`, script.createCachedData());
