import './no-eval.ts';
import { QueryClientProvider } from '@tanstack/react-query';

import { createRoot } from 'react-dom/client';
import { BrowserRouter } from 'react-router';
import { DialogProvider } from './actions/dialogs.tsx';
import { queryClient } from './data/query-client.ts';
import { Failsafe } from './kit/Failsafe.tsx';
import { Toasts } from './kit/Toasts.tsx';
import { AppRoutes } from './routes.tsx';
import './styles.css';

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <Failsafe>
      <BrowserRouter>
        <DialogProvider>
          <AppRoutes />
        </DialogProvider>
      </BrowserRouter>
    </Failsafe>
    <Toasts />
  </QueryClientProvider>,
);
