/** Offline, a mirror that the operator has named is still asked. */
export function mayAskWordpressApi(settings: {
  readonly wordpressApi: string;
  readonly wordpressOffline: boolean;
}): boolean {
  return (
    !settings.wordpressOffline || new URL(settings.wordpressApi).hostname !== 'api.wordpress.org'
  );
}

export const WORDPRESS_IS_OFFLINE =
  'wordpress.org is not asked, since the operator has set wordpressOffline.';
