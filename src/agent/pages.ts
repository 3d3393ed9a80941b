const STYLE = `
:root{color-scheme:light dark}
body{margin:0;min-height:100vh;display:grid;place-items:center;font:16px/1.5 system-ui,sans-serif}
main{max-width:28rem;padding:2rem;text-align:center}
h1{font-size:1.5rem;font-weight:600}`;

function page(title: string, text: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta name="robots" content="noindex">
<title>${title}</title>
<style>${STYLE}</style>
<main><h1>${title}</h1><p>${text}</p></main>
</html>
`;
}

/** What visitors see when it is the platform, not a site, that answers. */
export const PAGES = {
  placeholder: page('This site is ready', 'It has no pages yet. Please come back soon.'),
  maintenance: page('Down for maintenance', 'This site will be back in a few minutes.'),
  suspended: page('This site is not available', 'It has been taken offline.'),
  blocked: page('Access denied', 'Requests from your address or program are blocked.'),
  firewall: page(
    'Request blocked',
    'The firewall took this request for an attack. If it was none, tell the owner of the site when it happened.',
  ),
  unknownHost: page('No site here', 'No site answers at this address.'),
  unavailable: page('Temporarily unavailable', 'Please try again in a moment.'),
};
