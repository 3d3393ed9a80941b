import type { ReactNode } from 'react';
import { Logo } from '../kit/Logo.tsx';
import { Heading, useDocumentTitle } from '../kit/Page.tsx';

export function MinimalLayout({
  title,
  children,
}: {
  readonly title: string;
  readonly children: ReactNode;
}): ReactNode {
  useDocumentTitle(title);
  return (
    <main className="mx-auto flex min-h-dvh max-w-md flex-col justify-center gap-6 p-4">
      <Logo />
      <div className="space-y-5 rounded-xl border bg-surface p-6 sm:p-8">
        <Heading>{title}</Heading>
        {children}
      </div>
    </main>
  );
}
