import { type Client, UnreachableError } from '@agent-center/client';
import type { CardPeriod, EndRecord, ExportRecord } from '@agent-center/contracts';
import { type Encoder, encoderFor, type Encoding } from '@agent-center/contracts/export-encoders';
import { UserError } from '@agent-center/runtime/user-error';
import { oneLine, write } from '../common/output.ts';
import { cardPeriodOf, periodOf } from '../common/period.ts';
import { writeWholeFile } from '../common/whole-file.ts';
import { asOperator } from '../manage/connect.ts';
import type { TargetOptions } from '../profiles/index.ts';
import { type Filter, filterOf } from '../reading/filter.ts';

export interface ExportOptions extends TargetOptions, Filter, CardPeriod, Partial<Encoding> {
  history: boolean;
  app?: string;
  search?: string;
  open?: boolean;
  snoozed?: boolean;
  archived?: boolean;
  state?: string;
  audit?: boolean;
  action?: string;
  by?: string;
}

const CHARACTERS_A_WRITE = 200_000;
const PROGRESS_EVERY_MS = 250;

const NOUNS: Record<string, [one: string, many: string]> = {
  card: ['card', 'cards'],
  occurrence: ['occurrence', 'occurrences'],
  timeline: ['timeline entry', 'timeline entries'],
  audit: ['entry of the audit log', 'entries of the audit log'],
};

function summaryOf({ counts, since, until }: EndRecord): string {
  const parts = Object.entries(counts)
    .filter(([, count], index) => count > 0 || index === 0)
    .map(([kind, count]) => `${count.toLocaleString('en')} ${NOUNS[kind]?.[count === 1 ? 0 : 1] ?? kind}`);
  const period = `${since ? `, from ${since}` : ''}${until ? `, before ${until}` : ''}`;
  return `Exported ${new Intl.ListFormat('en-GB').format(parts)}${period}.`;
}

function recordsFrom(client: Client, options: ExportOptions): AsyncIterable<ExportRecord> {
  const { fleet, action, by, history, app, search, snoozed, archived, state } = options;
  if (options.audit) return client.exportAudit({ ...periodOf(options), fleet, action, by });
  const states = options.open ? { snoozed: false, archived: false } : { snoozed, archived, state };
  return client.exportCards({
    ...filterOf(options),
    ...states,
    ...cardPeriodOf(options),
    history,
    source_app: app,
    q: search,
  });
}

/** Passes the text of the records to `send`, and returns the last record, or undefined if `send` wants no more. */
async function copy(
  records: AsyncIterable<ExportRecord>,
  encoder: Encoder,
  send: (text: string) => Promise<boolean>,
): Promise<EndRecord | undefined> {
  // Progress would be in the way of records that go to the same terminal.
  const showsProgress = process.stderr.isTTY && send !== toTerminal;
  let [text, count, shownAt] = [encoder.start, 0, 0];
  try {
    for await (const record of records) {
      count++;
      text += encoder.encode([record]);
      if (text.length < CHARACTERS_A_WRITE && record.record !== 'end') continue;
      if (!(await send(text))) return undefined;
      if (record.record === 'end') return record;
      text = '';
      if (!showsProgress || performance.now() - shownAt < PROGRESS_EVERY_MS) continue;
      process.stderr.write(`${count.toLocaleString('en')} records\r`);
      shownAt = performance.now();
    }
    return undefined;
  } catch (error) {
    if (count === 0 || !(error instanceof UnreachableError)) throw error;
    throw new UserError(
      `The export was cut short after ${count.toLocaleString('en')} records. The server stopped, the connection was lost, or your access changed. Run it again.`,
    );
  }
}

/** CSV keeps an agent's control characters, which must not reach a terminal. */
const toTerminal = (text: string): Promise<boolean> => write(text.split(/\r?\n/).map(oneLine).join('\n'));

/** Refuses a name that shows that its user expects something else than the file would hold. */
function checkFileName(file: string): void {
  if (/^(cards|audit|config)$/i.test(file))
    throw new UserError(
      `"${file}" would be the name of the file. Cards are exported unless you add --audit, and the configuration by \`agent-center config export\`. For a file of that name, write ./${file}.`,
    );
  if (/\.(xlsx?|ods|tsv|gz|zip|zst)$/i.test(file))
    throw new UserError(
      `${file} would not hold what its name says. Name a .csv file, which spreadsheets open, or a .jsonl file. To compress it, name no file and add \`| gzip\`.`,
    );
}

export async function runExport(file: string | undefined, options: ExportOptions): Promise<void> {
  if (file) checkFileName(file);
  const { audit, action, by, separator = 'comma' } = options;
  if (!audit && (action ?? by) !== undefined)
    throw new UserError('--action and --by filter the audit log. Add --audit, or leave them out.');
  const format = options.format ?? (options.separator || /\.csv$/i.test(file ?? '') ? 'csv' : 'jsonl');
  const encoder = encoderFor(audit ? 'audit' : 'cards', { format, separator });

  const end = await asOperator(options, (client) => {
    const records = recordsFrom(client, options);
    if (file)
      return writeWholeFile(file, (append) =>
        copy(records, encoder, (text) => append(text).then(() => true)),
      );
    return copy(records, encoder, process.stdout.isTTY ? toTerminal : write);
  });
  if (end) console.error(summaryOf(end));
}
