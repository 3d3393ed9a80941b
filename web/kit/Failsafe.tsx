import { Component, type ReactNode } from 'react';
import { Button } from './Button.tsx';

export const RELOAD_ADVICE =
  'The connection may be down, or the panel may have been upgraded. Reload the page.';

/** In place of an empty window, mostly when a page's code cannot be fetched. */
export class Failsafe extends Component<{ readonly children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override render(): ReactNode {
    if (!this.state.hasFailed) return this.props.children;
    return (
      <main className="mx-auto max-w-md space-y-4 p-8">
        <h1 className="text-xl font-semibold">This page cannot be shown</h1>
        <p role="alert">{RELOAD_ADVICE}</p>
        <Button look="primary" onClick={() => location.reload()}>
          Reload
        </Button>
      </main>
    );
  }
}
