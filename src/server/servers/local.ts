/** The machine that we run on has the first record. */
export const LOCAL_SERVER = 1;

export const AGENT_SILENT =
  'Its agent does not answer. On that machine, start the service bolt-panel-agent, or run `panel agent`.';
