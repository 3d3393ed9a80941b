import { createElement, useEffect, useState, type ComponentType, type ReactNode } from 'react';
import { notify } from '../data/notify.ts';
import { RELOAD_ADVICE } from './Failsafe.tsx';

type Overlays = typeof import('./overlays/all.ts');

let loaded: Overlays | undefined;

async function load(): Promise<Overlays | undefined> {
  return (loaded ??= await import('./overlays/all.ts').catch(
    () =>
      void notify('error', `Menus and dialogs could not be loaded. ${RELOAD_ADVICE}`, {
        dedupe: true,
      }),
  ));
}

/** Fetches the code of menus and dialogs at the first sign that a person is about to need it. */
export function useOverlaysAhead(): void {
  useEffect(() => {
    const done = new AbortController();
    const fetchAhead = (): void => {
      done.abort();
      void load();
    };
    for (const sign of ['pointermove', 'pointerdown', 'keydown'])
      addEventListener(sign, fetchAhead, { signal: done.signal });
    return () => done.abort();
  }, []);
}

/** Not `lazy`, which would hold even loaded code back for a moment, and keys typed then would be lost. */
export function onDemand<Props extends object>(
  pick: (overlays: Overlays) => ComponentType<Props>,
): ComponentType<Props & { readonly meanwhile?: ReactNode }> {
  return function OnDemand({ meanwhile, ...props }) {
    const [overlays, setOverlays] = useState(loaded);
    useEffect(() => void load().then(setOverlays), []);
    return overlays ? createElement(pick(overlays), props as Props) : meanwhile;
  };
}
