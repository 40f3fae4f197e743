// Writes the JSON Schema of a configuration file where editors can find it. A test keeps it current.
import { writeFileSync } from 'node:fs';
import { configJsonSchema } from '@agent-center/contracts';

writeFileSync(new URL('../deploy/config.schema.json', import.meta.url), JSON.stringify(configJsonSchema()));
