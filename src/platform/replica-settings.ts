import * as z from 'zod';
import { wholeNumber } from '../core/api/inputs.ts';
import { LOG_LEVELS } from '../system/log.ts';
import { text } from './setting-values.ts';

export const replicaSettings = {
  databaseUrl: text
    .regex(/^postgres(ql)?:\/\//, 'The value must start with postgres://')
    .refine(
      (url) => URL.canParse(url.replace('@/', '@host/')),
      'The value is no URL. In a password, write / ? # and % as %2F %3F %23 and %25',
    )
    .optional()
    .describe('A PostgreSQL URL. Without it, the data is in SQLite in the data folder'),
  databaseConnections: wholeNumber(2, 500)
    .default(10)
    .describe('The most connections that one replica keeps to PostgreSQL'),
  secretKeyFile: text
    .optional()
    .describe(
      "The key to the database's secrets, the same for every replica; `secret.key` in the data folder if unset",
    ),
  takeoverSeconds: wholeNumber(3, 30)
    .default(15)
    .describe('How long a replica may be silent before the others take over its work'),
  drainSeconds: wholeNumber(0, 60)
    .default(0)
    .describe(
      'How long a stopping server still answers while `/healthz` tells the load balancer to leave it',
    ),
  metricsToken: text
    .min(16, 'The value must have at least 16 characters')
    .optional()
    .describe('The bearer token of `/metrics`, which is off without it'),
  logLevel: z
    .enum(LOG_LEVELS, 'The value must be error, info or debug')
    .default('info')
    .describe('`error`, `info`, or `debug`, which adds a line for each request, job and schedule'),
};
