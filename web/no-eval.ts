import { config } from 'zod';

// Before any schema is made: zod would try eval, which the content security policy reports.
config({ jitless: true });
