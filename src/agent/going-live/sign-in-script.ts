import { HANDED_FOLDER } from '../sandbox/handed-folder.ts';

export const SIGN_IN_FILE = 'wp-sign-in.php';
/** Outside the web root, so a sign-in leaves nothing in the site's files. */
export const SIGN_IN_SCRIPT = `${HANDED_FOLDER}/${SIGN_IN_FILE}`;
