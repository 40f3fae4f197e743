import { describe, expect, test } from 'vitest';
import { lacks } from '../support/programs.ts';
import { render, TRIAL } from './chart.ts';

describe.skipIf(lacks('helm')).concurrent('the values for mail', () => {
  test('give only the workers the secrets and a way to the mail server', async () => {
    const { one } = await render({
      ...TRIAL,
      smtp: {
        url: 'smtp://feed@example.com@mail.example:2525',
        passwordFrom: { name: 'mail', key: 'password' },
        from: 'Feed <feed@example.com>',
      },
      networkPolicy: { restrictEgress: true },
    });
    const mailOf = (component: string) => ({
      settings: one('Deployment', component)
        .spec.template.spec.containers[0].env.filter(({ name }) => name.startsWith('SMTP_'))
        .map(({ name, value }) => `${name}=${value ?? 'a secret'}`),
      isOpen: JSON.stringify(one('NetworkPolicy', component).spec.egress).includes('2525'),
    });

    const from = 'SMTP_FROM=Feed <feed@example.com>';
    expect(['worker', 'api', 'ingest'].map(mailOf)).toEqual([
      { settings: [from, 'SMTP_PASSWORD=a secret', 'SMTP_URL=a secret'], isOpen: true },
      { settings: [from], isOpen: false },
      { settings: [], isOpen: false },
    ]);
  });

  test('are refused without a sender', async () => {
    await expect(render({ ...TRIAL, smtp: { url: 'smtp://mail.example' } })).rejects.toThrow('smtp.from');
  });
});
