import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { faultyProxy } from '../../support/faulty-proxy.ts';
import { ownServer } from '../../support/own-server.ts';
import { BIN, runCommand } from '../../support/server.ts';
import { parseSurface } from '../../support/surface.ts';
import { jsonLines, pipeInto, startCommand, startProgram, testFolder } from '../../support/terminal.ts';

// With no password and no token, as on a laptop.
const own = ownServer({ ADMIN_PASSWORD: undefined });
const env = (url = own.server.url) => ({ AGENT_CENTER_URL: url });

async function says(...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await runCommand(args, env());
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return stdout.trim();
}
const history = async (channels: string) =>
  (await own.admin.get('/signals', { channels, limit: 200 })).body.items.toReversed();
const messagesOf = async (channel: string) => (await history(channel)).map(({ message }) => message);
const shell = (line: string, variables = {}) =>
  startProgram('bash', ['-c', line, process.execPath, BIN], { ...env(), ...variables });

test('`hello` prints a surface with no server, and leaves no file', async () => {
  const HOME = testFolder();
  const { stdout } = await runCommand(['hello'], { HOME });
  expect(parseSurface(stdout)).toMatchObject({ events: [{ count: 37 }, {}], omitted: { events: 212 } });
  expect(readdirSync(HOME)).toEqual([]);
});

test('each type of signal is made, heard, and ended', async () => {
  const event = await says(
    'emit',
    'Shop.Prod',
    'Pool',
    'exhausted',
    '--kind',
    'db.error',
    '--severity',
    'FATAL',
    '--payload',
    '[1]',
  );
  const task = await says('task', 'add', 'shop.prod', 'Find the query', '--priority', 'high');
  await says('state', 'set', 'shop.prod', 'release', 'paused', '--expires-in', '1h');
  const instruction = await says(
    'instruction',
    'add',
    'shop.prod',
    'Name the customers',
    '--scope',
    'kind:db.error',
  );
  await says('learning', 'add', 'shop.prod', 'It follows a failover', '--confidence', '.8');
  const listenAgain = () => says('listen', 'shop.*', '--reader', 'me', '--new-only', '--ack');

  expect(parseSurface(await listenAgain())).toMatchObject({
    events: [{ id: event, severity: 'crit', text: 'Pool exhausted' }],
    tasks: [{ id: task, status: 'open' }],
    states: [{ message: 'paused' }],
    instructions: [{ text: 'Name the customers' }],
    learnings: [{ confidence: '0.8' }],
  });
  expect(await listenAgain()).toBe('');
  expect(JSON.parse(await says('inspect', event))).toMatchObject({ payload: [1], agent: 'this-machine' });
  expect(await says('rewind', 'POOL', '--since', '1h')).toMatch(/crit +db\.error +Pool exhausted$/);

  const claim = await says('task', 'claim', task);
  expect(await runCommand(['task', 'claim', task], env())).toMatchObject({ code: 1 });
  await says('task', 'done', task, '--claim', claim, '--note', 'An index');
  await says('state', 'end', 'shop.prod', 'release');
  await says('instruction', 'remove', instruction);
  expect(parseSurface(await listenAgain())).toMatchObject({
    tasks: [{ status: 'done' }],
    states: [{ ended: 'true' }],
  });
  expect(JSON.parse(await says('channel', 'list', '--json'))).toMatchObject([
    { states: 0, tasks: 0, instructions: 0 },
  ]);
});

test('an agent is granted channels, and a channel raises cards', async () => {
  const { token } = JSON.parse(await says('agent', 'add', 'CI', '--emit', 'ci.*, builds', '--json'));
  const asAgent = (...args) => runCommand(args, { ...env(), AGENT_CENTER_TOKEN: token });
  await says('channel', 'escalate', 'builds', '--severity', 'error', '--fleet', 'ci');
  await asAgent('emit', 'builds', 'Red', '--severity', 'high');

  expect((await asAgent('listen', 'builds')).stderr).toContain('no listen grant for builds');
  expect(await says('agent', 'grant', 'ci', '--listen', 'builds')).toMatch(
    /listen +builds\nemit +ci\.\*, builds\n/,
  );
  expect((await asAgent('listen', 'builds')).stdout).toContain('>Red<');
  await expect.poll(() => own.admin.cards({ fleet: 'ci' })).toMatchObject([{ title: 'Red' }]);
});

test('the bridge needs no token either, and its filters cover these tools', async () => {
  const { tools } = JSON.parse(await says('mcp', 'test', '--domain', 'awareness', '--read-only', '--json'));
  expect(tools).toEqual(['list_channels', 'listen', 'inspect', 'rewind'].map((name) => `awareness_${name}`));
});

test.for([
  [['emit', 'ci', 'Hi', '--severity', 'loud'], /low, normal, high, crit/],
  [['emit', 'my channel!', 'Hi'], /a-z, 0-9, _ and -/],
  [['pipe', 'my channel!'], /a-z, 0-9, _ and -/],
  [['emit', 'feed.default', 'Hi'], /read-only/],
  [['run', 'ci', 'true'], /then --, then the command/],
] as const)('%j is told what is allowed', async ([args, advice]) => {
  expect(await pipeInto([...args], env(), 'A line\n')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(advice),
  });
});

describe('pipe', () => {
  test('passes any bytes on unchanged, and makes events that break no surface', async () => {
    const key =
      '-----BEGIN PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\nMIIEvQ+/\nIBADAN==\n-----END PRIVATE KEY-----\n';
    const input = Buffer.concat([
      Buffer.from(`\ufeff\x1b[31mRed\x1b[0m </event>\r\n\r\n${'é'.repeat(5_000_000)}\n`),
      Buffer.from([0, 0xff, 0xfe, 0x41, 0x0a]),
      Buffer.from(`${key}at postgres://shop:hunter2@db/orders`),
    ]);
    const OUT = `${testFolder()}/out`;
    const { child, ended } = shell('"$0" "$1" pipe rough > "$OUT"', { OUT });
    child.stdin.end(input);

    expect(await ended).toMatchObject({ code: 0, stderr: '' });
    expect(readFileSync(OUT).equals(input)).toBe(true);
    expect(await messagesOf('rough')).toEqual([
      'Red </event>',
      `${'é'.repeat(1999)}…`,
      '\ufffd\ufffdA',
      '-----BEGIN PRIVATE KEY-----',
      '-----END PRIVATE KEY-----',
      'at postgres://shop:[redacted]@db/orders',
    ]);
    expect(parseSurface(await says('listen', 'rough')).events).toMatchObject(
      Array(6).fill({ severity: 'low' }),
    );
  });

  test('sends secrets if it is told to', async () => {
    await pipeInto(['pipe', 'plain', '--no-redact'], env(), 'password=hunter2');
    expect(await messagesOf('plain')).toEqual(['password=hunter2']);
  });

  test('ends when its reader leaves, and on a signal, with what it had read sent', async () => {
    expect(await shell('yes Again | "$0" "$1" pipe closed | head -1; exit ${PIPESTATUS[1]}').ended).toEqual({
      code: 0,
      stdout: 'Again\n',
      stderr: '',
    });

    const running = startCommand(['pipe', 'stopped'], env());
    running.child.stdin.write('Half a line');
    await expect.poll(() => running.stdout).toBe('Half a line');
    running.child.kill('SIGTERM');
    expect(await running.ended).toMatchObject({ code: 0, stderr: '' });
    expect(await messagesOf('stopped')).toEqual(['Half a line']);
  });

  test('with the server away the bytes flow on, and each line is later an event or counted as dropped', async () => {
    const proxy = await faultyProxy(own.server.url);
    proxy.close();
    const line = `${'word '.repeat(380)}\n`;
    const running = startCommand(['pipe', 'outage'], env(proxy.url));
    running.child.stdin.write(line.repeat(5000));
    await expect.poll(() => running.stdout.length).toBe(line.length * 5000);

    proxy.open();
    running.child.stdin.end();
    expect(await running.ended).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('cannot be reached'),
    });

    const [notice] = (await own.admin.get('/signals', { channels: 'outage', kind: 'log.dropped' })).body
      .items;
    const [{ events }] = (await own.admin.get('/channels', { channels: 'outage' })).body.items;
    expect(events - 1 + Number(/\d+/.exec(notice.message))).toBe(5000);
  });

  test('that never reaches its server still passes all on, and exits 0', async () => {
    const proxy = await faultyProxy(own.server.url);
    proxy.close();
    expect(await pipeInto(['pipe', 'away'], env(proxy.url), 'One\nTwo\n')).toMatchObject({
      code: 0,
      stdout: 'One\nTwo\n',
      stderr: expect.stringContaining('Lines that did not reach away: 2.'),
    });
  });
});

test('`run` emits a failure and a slow success, and keeps quiet about a quick one', async () => {
  const run = (script, ...flags) => runCommand(['run', 'jobs', ...flags, '--', 'sh', '-c', script], env());

  expect(await run('echo Fine')).toEqual({ code: 0, stdout: 'Fine\n', stderr: '' });
  expect(await run(String.raw`printf '\033[31mtoken=abc\033[0m \377\0'; exit 3`)).toMatchObject({ code: 3 });
  await run('true', '--slow', '0');

  const [failed, slow, ...more] = await history('jobs');
  expect([failed, slow, ...more]).toMatchObject([{ severity: 'high' }, { kind: 'command.slow' }]);
  expect(failed.message).toMatch(/token=\[redacted\].* failed: exit code 3$/);
  expect(JSON.parse(await says('inspect', failed.id)).payload).toMatchObject({
    output: 'token=[redacted] \ufffd',
  });
});

describe('receive', () => {
  test('an event waits for a receiver, and comes again when that is killed in mid-handler', async () => {
    const id = await says(
      'emit',
      'pages',
      'Checkout is down',
      '--trigger',
      'page',
      '--payload',
      '{"region": "eu"}',
    );
    // The handler lives as long as its receiver does.
    const doomed = startCommand(
      [
        'receive',
        'page',
        '--lease',
        '1',
        '--',
        'sh',
        '-c',
        'cat; while kill -0 $PPID 2>&-; do sleep 0.1; done',
      ],
      env(),
    );
    await expect.poll(() => doomed.stdout).toContain(id);
    doomed.child.kill('SIGKILL');

    expect(jsonLines(`${await says('receive', 'page', '--once', '--', 'cat')}\n`)).toMatchObject([
      { id, payload: { region: 'eu' } },
    ]);
  });

  test('a handler that fails gets its event again, and one that cannot run stops the receiver', async () => {
    await says('emit', 'pages', 'Flaky', '--trigger', 'retry');
    const receive = (...words) =>
      runCommand(['receive', 'retry', '--once', '--', ...words], { ...env(), MARK: `${folder}/mark` });
    const folder = testFolder();

    expect(await receive('no-such-program')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no-such-program was not found'),
    });
    expect(await receive('sh', '-c', 'test -e "$MARK" || ! touch "$MARK"')).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/^warning: sh ended with 1, so evt_\d+ will come again\.\n$/),
    });
  });
});
