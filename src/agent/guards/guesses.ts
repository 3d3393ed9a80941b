const MOST_GUESSES = 20;
const MINUTES = 15;

export const GUESS_TABLE = `backend guesses
  stick-table type string len 120 size 100k expire ${2 * MINUTES}m store gpc0_rate(${MINUTES}m)`;

/**
 * Counts the requests that `isWrong` holds for, among those that `isGuess` does. Past the limit the
 * right password is refused too, or the answer would tell it from the others.
 */
export function guessRules(isGuess: string, isWrong: string): string {
  const guessing = '{ var(txn.guesser) -m found }';
  return `http-request set-var(txn.guesser) src,hex if ${isGuess}
  # An IPv6 network has endless addresses, so its first 64 bits count as one.
  http-request set-var(txn.guesser) var(txn.guesser),bytes(0,16) if ${guessing} !{ var(txn.guesser) -m beg 00000000000000000000FFFF }
  # With a part of the login's digest in the key, a new password starts the count afresh.
  http-request set-var(txn.guesser) var(txn.login),bytes(0,8),concat(|,txn.site),concat(|,txn.guesser) if ${guessing}
  http-request return status 429 content-type text/plain string "Too many wrong passwords. Please try again later." hdr Cache-Control no-store hdr Retry-After ${MINUTES * 60} if ${guessing} { var(txn.guesser),table_gpc0_rate(guesses) ge ${MOST_GUESSES} }
  http-request track-sc0 var(txn.guesser) table guesses if ${guessing} ${isWrong}
  http-request sc-inc-gpc0(0) if ${guessing} ${isWrong}`;
}
