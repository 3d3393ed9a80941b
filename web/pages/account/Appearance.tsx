import type { ReactNode } from 'react';
import type { Choice } from '../../../src/core/actions/action.ts';
import { store, useStored } from '../../data/stored.ts';
import { ChoiceControl } from '../../forms/ChoiceControl.tsx';
import { Card } from '../../kit/Card.tsx';
import { Page } from '../../kit/Page.tsx';

const THEMES: readonly Choice[] = [
  { value: 'light', label: 'Light' },
  { value: 'dark', label: 'Dark' },
  { value: 'system', label: 'System', hint: 'Follows your device.' },
];

export function Appearance(): ReactNode {
  const theme = useStored('theme') ?? 'light';
  return (
    <Page title="Appearance" purpose="How the panel looks in this browser.">
      <Card title="Colours">
        <ChoiceControl
          label="Theme"
          choices={THEMES}
          value={theme}
          onChange={(chosen) => store('theme', chosen)}
        />
      </Card>
    </Page>
  );
}
