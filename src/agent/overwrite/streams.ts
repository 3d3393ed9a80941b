import { Readable } from 'node:stream';
import { overwriteStreams } from '../../host/overwrite.ts';
import type { StreamHandlers } from '../handlers.ts';
import type { Stack } from '../stack.ts';
import { receiveParcel, sendParcel } from './parcels.ts';
import { relayedFiles, sourceOf } from './sources.ts';
import { stageFrom } from './stage-files.ts';

/** The name among the uploads of a dump that has come from another machine. */
export function relayedDump(key: string, database: string): string {
  return `${key}-${database}`;
}

export function overwriteStreamHandlers(
  stack: Stack,
): Pick<StreamHandlers, keyof typeof overwriteStreams> {
  return {
    sendSource: ({ source, database }, streams) =>
      sendParcel(streams, (report) => {
        const from = sourceOf(stack, source, streams.signal, report);
        return database === undefined ? from.pack() : from.dump(database);
      }),
    receiveStaging: (input, streams) =>
      receiveParcel(streams, (archive) =>
        stageFrom(stack, input, relayedFiles(stack, archive, streams.signal)),
      ),
    receiveDump: ({ key, database }, streams) =>
      receiveParcel(streams, async (dump) => {
        const body = Readable.from(dump);
        await stack.uploads.receive(relayedDump(key, database), body).finally(() => body.destroy());
      }),
  };
}
