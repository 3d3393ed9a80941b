import { text } from './setting-values.ts';

export const backupSettings = {
  backupRepository: text
    .refine(
      (place) => /^(sftp:(\/\/)?[\w.@[]|s3:\w)/.test(place) || !/^[a-z0-9]+:/i.test(place),
      'The value must be a folder, sftp:user@host:/path, or s3:https://host/bucket',
    )
    .optional()
    .describe(
      'Where backups go: a folder, `sftp:user@host:/path` or `s3:https://host/bucket`. By default the folder `<data>-backups`',
    ),
  backupSshKeyFile: text.optional().describe('The private key for an SFTP repository'),
  backupS3AccessKey: text.optional().describe('The access key for an S3 repository'),
  backupS3SecretKey: text.optional().describe("That access key's secret"),
  backupS3Region: text.optional().describe("The bucket's region, if the service needs it"),
  backupTime: text
    .toLowerCase()
    .regex(/^(off|([01]?\d|2[0-3]):[0-5]\d)$/, 'The value must be a time such as 02:30, or off')
    .default('02:00')
    .describe('When nightly backups start, in UTC, or `off`'),
};
