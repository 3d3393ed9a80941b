import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const NGINX_MODULE = '/usr/lib/nginx/modules/ngx_http_modsecurity_module.so';
export const UNICODE_MAP = '/etc/nginx/unicode.mapping';

/**
 * The set-up, WordPress's exclusions and the rules for requests. Left out are those that keep state
 * by address, those for responses, and the verdict, which is ours.
 */
const USED_FILES = /^REQUEST-(901|903\.9002|911|913|9[23]\d|94[1-8])-.*\.conf$/;

/** The part of the OWASP Core Rule Set that is used. */
export interface RuleSet {
  readonly files: readonly string[];
  /** Of the rules that can flag a request at paranoia level 1, by id. */
  readonly messages: ReadonlyMap<number, string>;
}

function messagesIn(text: string): [number, string][] {
  const directives = text.replace(/\\\n/g, '').split(/^(?=Sec)/m);
  return directives.flatMap((directive): [number, string][] => {
    const rule = directive.replace(/^\s*#.*/gm, '');
    const [id, message] = [/"id:(\d+)/.exec(rule)?.[1], /\bmsg:'(.*?)',/.exec(rule)?.[1]];
    if (!id || !message || !rule.includes('tx.anomaly_score_pl1=+')) return [];
    // A macro stands for a part of the request, which is never kept.
    return [[Number(id), message.replace(/[\s:(]*%\{.*/, '')]];
  });
}

/** Empty if the folder is missing. */
export function readRuleSet(folder: string): RuleSet {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const files = names.filter((name) => USED_FILES.test(name)).sort();
  const messages = files.flatMap((name) => messagesIn(readFileSync(join(folder, name), 'utf8')));
  return { files, messages: new Map(messages) };
}
