import { type Connection, shellWord } from '@agent-center/contracts/clients';

interface Step {
  words: string;
  /** Names the text, as in "Copy the code". */
  label: string;
  text: string;
}

const lines = (...each: string[]): string => each.join('\n');

const exported = (variables: Record<string, string>): string =>
  lines(...Object.entries(variables).map(([name, value]) => `export ${name}=${shellWord(value)}`));

const withPackage =
  (words: string, code: string) =>
  ({ url, token }: Connection): Step[] => [
    {
      words:
        'Install the package from a checkout of Agent Center, since it is not on PyPI. It needs Python 3.10 or later.',
      label: 'install command',
      text: 'pip install ./clients/python',
    },
    {
      words: 'Set these where the agent runs.',
      label: 'variables',
      text: exported({ AGENT_CENTER_URL: url, AGENT_CENTER_TOKEN: token }),
    },
    { words, label: 'code', text: code },
  ];

const withExporter =
  (install: string, code: string) =>
  ({ url, token }: Connection): Step[] => [
    {
      words:
        'Set these where the agent runs. If it already exports traces, that is all, but they then come here instead. A Collector can send them to both places. Each agent or workflow span becomes a run when it ends, and one that fails raises a card. Prompts and completions are never kept.',
      label: 'variables',
      text: exported({
        OTEL_EXPORTER_OTLP_ENDPOINT: `${url}/api/v1/ingest/otlp`,
        OTEL_EXPORTER_OTLP_HEADERS: `Authorization=Bearer%20${token}`,
        OTEL_EXPORTER_OTLP_PROTOCOL: 'http/protobuf',
      }),
    },
    {
      words: 'If its framework makes spans and nothing exports them yet, install the exporter.',
      label: 'install command',
      text: install,
    },
    { words: 'Then run this before the agent starts.', label: 'code', text: code },
  ];

/** The ways to connect an agent from its own code. */
export const CODE_SETUPS = {
  python: {
    name: 'Python',
    steps: withPackage(
      'Put its work in a run. An exception in the run raises a card.',
      lines(
        'import agent_center_client as ac',
        '',
        'with ac.Client().run("nightly") as run:',
        '    run.ask("Which ledger should I use?", group_key="ledger")',
      ),
    ),
  },
  langgraph: {
    name: 'LangGraph',
    steps: withPackage(
      'Connect the compiled graph. An interrupt is then an ask, which resuming resolves.',
      lines(
        'from agent_center_client.langgraph import connect',
        '',
        'graph = connect(builder.compile(checkpointer=checkpointer))',
      ),
    ),
  },
  'openai-agents': {
    name: 'OpenAI Agents SDK',
    steps: withPackage(
      'Call this once. Each call of the Runner is then a run, and a tool that needs approval is an ask.',
      lines('from agent_center_client.openai_agents import connect', '', 'connect()'),
    ),
  },
  'opentelemetry-python': {
    name: 'OpenTelemetry for Python',
    steps: withExporter(
      'pip install opentelemetry-sdk opentelemetry-exporter-otlp-proto-http',
      lines(
        'from opentelemetry import trace',
        'from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter',
        'from opentelemetry.sdk.trace import TracerProvider',
        'from opentelemetry.sdk.trace.export import BatchSpanProcessor',
        '',
        'provider = TracerProvider()',
        'provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))',
        'trace.set_tracer_provider(provider)',
      ),
    ),
  },
  'opentelemetry-node': {
    name: 'OpenTelemetry for Node',
    steps: withExporter(
      'npm install @opentelemetry/api @opentelemetry/sdk-trace-node @opentelemetry/exporter-trace-otlp-proto',
      lines(
        "import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';",
        "import { BatchSpanProcessor, NodeTracerProvider } from '@opentelemetry/sdk-trace-node';",
        '',
        'const spanProcessors = [new BatchSpanProcessor(new OTLPTraceExporter())];',
        'const provider = new NodeTracerProvider({ spanProcessors });',
        'provider.register();',
        "process.once('beforeExit', () => provider.shutdown());",
      ),
    ),
  },
};

export type CodeId = keyof typeof CODE_SETUPS;

export const isCodeId = (id: string): id is CodeId => id in CODE_SETUPS;
