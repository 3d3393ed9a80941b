const QUIET = 'pass,nolog,t:none';

/** The rule that has a JSON body parsed into fields. */
export const JSON_RULE = 1002;

export const SPARE_BODY = 'ctl:ruleRemoveTargetByTag=OWASP_CRS;REQUEST_BODY';

/** Any text is a valid password, and none is ever run or shown. */
const PASSWORDS =
  '(?:json\\.)?(?:pwd|pass[12]|(?:account_|post_|user_)?password(?:_1|_2|_current)?)';

/** WooCommerce's record of where a buyer came from, whose `|||` looks like a shell's pipe. */
const SHOP_COOKIES = 'sbjs_(?:current|first)(?:_add)?|sbjs_udata|sbjs_session';

/** Where WordPress takes markup from those who may edit. Anyone can write a comment or a user. */
const EDITOR_ROUTES = '(?:wp/v2/(?!comments|users)[\\w/-]+|batch/v1)';

const SIGNED_IN = `SecRule REQUEST_COOKIES_NAMES|REQUEST_HEADERS_NAMES "@rx ^(?:wordpress_logged_in_|(?i)authorization$)"`;

/** PHP also reads `rest.route` and `rest route` as this name. */
const ROUTE_PARAMETER = 'ARGS_GET:/^\\s*rest.route/';

function sparing(...fields: string[]): string {
  return fields.map((name) => `ctl:ruleRemoveTargetByTag=OWASP_CRS;ARGS:${name}`).join(',');
}

/** Sets `tx.route` to the REST route that WordPress will take, and only where that is certain. */
const FIND_ROUTE = `SecRule REQUEST_FILENAME "@rx ^(?:/[\\w-]+)*?(?:/index\\.php)?/wp-json/([\\w/-]+)$" "id:1100,phase:1,${QUIET},capture,chain"
  SecRule &${ROUTE_PARAMETER} "@eq 0" "setvar:tx.route=%{tx.1}"
SecRule REQUEST_FILENAME "@rx ^(?:/[\\w-]+)*/(?:index\\.php)?$" "id:1101,phase:1,${QUIET},chain"
  SecRule &${ROUTE_PARAMETER} "@eq 1" "chain"
  SecRule ARGS_GET:rest_route "@rx ^/([\\w/-]+)$" "capture,setvar:tx.route=%{tx.1}"`;

/** A form could name another route, and a request that is turned into a GET needs no rights. */
const EDITOR = `SecRule TX:route "@rx ^${EDITOR_ROUTES}$" "id:1102,phase:1,${QUIET},chain"
  SecRule REQUEST_METHOD "@rx ^(?:POST|PUT|PATCH)$" "chain"
  SecRule REQUEST_HEADERS:Content-Type "@rx ^application/json(?:;|$)" "chain"
  SecRule &ARGS_GET:/method$/ "@eq 0" "chain"
  ${SIGNED_IN} "setvar:tx.editing=1"
SecRule REQUEST_HEADERS:X-HTTP-Method-Override "!@rx ^(?:PUT|PATCH|DELETE)$" "id:1103,phase:1,${QUIET},setvar:tx.editing=0"
SecRule TX:editing "@eq 1" "id:1104,phase:1,${QUIET},ctl:ruleRemoveById=${JSON_RULE},${SPARE_BODY}"`;

/** The REST API takes a file as the body itself, and a file's name may hold an apostrophe. */
const UPLOADS = `SecRule TX:route|REQUEST_FILENAME "@rx ^wp/v2/media$|^(?:/[\\w-]+)*/wp-admin/(?:async-upload|media-new)\\.php$" "id:1105,phase:1,${QUIET},chain"
  ${SIGNED_IN} "ctl:ruleRemoveById=920120,ctl:ruleRemoveById=920420,ctl:ruleRemoveById=200003,${SPARE_BODY}"`;

/** The customizer and the editors of theme and plugin files. */
const CODE_EDITORS = `SecRule ARGS:wp_customize "@streq on" "id:1106,phase:2,${QUIET},chain"
  ${SIGNED_IN} "${sparing('customized', 'customize_changeset_data', 'partials')}"
SecRule ARGS:action "@streq edit-theme-plugin-file" "id:1107,phase:2,${QUIET},chain"
  SecRule &ARGS:action "@eq 1" "chain"
  ${SIGNED_IN} "${sparing('newcontent')}"`;

/** WooCommerce sends its whole checkout form as one field, whose `&name=` looks like a command or a PHP setting. */
const CHECKOUT = `SecRule ARGS_GET:wc-ajax "@streq update_order_review" "id:1108,phase:1,${QUIET},ctl:ruleRemoveTargetById=933120;ARGS:post_data,ctl:ruleRemoveTargetByTag=attack-rce;ARGS:post_data"`;

/** What the rule set's own exclusions for WordPress lack. They come before its rules. */
export const WORDPRESS_BEFORE = [FIND_ROUTE, EDITOR, UPLOADS, CODE_EDITORS, CHECKOUT].join('\n');

/** 941310 is for servers that read text as ASCII, and takes Cyrillic and Japanese for attacks. */
export const WORDPRESS_AFTER = `SecRuleRemoveById 941310
SecRuleUpdateTargetByTag OWASP_CRS "!ARGS:'/^${PASSWORDS}$/'"
SecRuleUpdateTargetByTag OWASP_CRS "!REQUEST_COOKIES:'/^(?:${SHOP_COOKIES})$/'"`;
