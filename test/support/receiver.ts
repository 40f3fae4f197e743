import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** Stands in for Slack, a webhook or a push service, on loopback, until the test ends. */
export async function startReceiver() {
  const requests: Received[] = [];
  /** For the next requests, in turn. After them it answers 201. "hang" never answers. */
  const answers: ([status: number, headers?: Record<string, string>, body?: string] | 'hang')[] = [];
  const server = createServer(async (req, res) => {
    requests.push({ path: req.url, headers: req.headers, body: await buffer(req) });
    const answer = answers.shift() ?? [201];
    if (answer !== 'hang') res.writeHead(answer[0], answer[1]).end(answer[2]);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  const json = () => requests.map(({ body }) => JSON.parse(body.toString()));
  return { url: `http://127.0.0.1:${port}`, port, requests, answers, json };
}

const derive = (secret: Buffer, salt: Buffer, info: Buffer | string, length: number) =>
  Buffer.from(hkdfSync('sha256', secret, salt, info, length));

/** A browser and its push service. It decrypts as RFC 8291 says, with none of the sender's code. */
export async function startDevice() {
  const receiver = await startReceiver();
  const [ecdh, auth] = [createECDH('prime256v1'), randomBytes(16)];
  const publicKey = ecdh.generateKeys();

  function decrypt({ body }: Received) {
    const [salt, senderKey, sealed] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
    const info = Buffer.concat([Buffer.from('WebPush: info\0'), publicKey, senderKey]);
    const material = derive(ecdh.computeSecret(senderKey), auth, info, 32);
    const key = derive(material, salt, 'Content-Encoding: aes128gcm\0', 16);
    const nonce = derive(material, salt, 'Content-Encoding: nonce\0', 12);
    const cipher = createDecipheriv('aes-128-gcm', key, nonce).setAuthTag(sealed.subarray(-16));
    const padded = Buffer.concat([cipher.update(sealed.subarray(0, -16)), cipher.final()]);
    return JSON.parse(padded.subarray(0, padded.lastIndexOf(2)).toString());
  }

  const pushes = () => receiver.requests.map(decrypt);
  const keys = { p256dh: publicKey.toString('base64url'), auth: auth.toString('base64url') };
  return {
    ...receiver,
    subscription: { endpoint: `${receiver.url}/push`, expirationTime: null, keys },
    pushes,
    titles: () => pushes().map(({ title }) => title),
  };
}

/** A device that is registered as this reader's, until the test ends. */
export async function deviceOf(reader, preferences: object = {}) {
  const device = await startDevice();
  const { body: record } = await reader
    .post('/devices', { ...device.subscription, ...preferences })
    .expect(200);
  onTestFinished(async () => void (await reader.delete(`/devices/${record.id}`)));
  return { ...device, record };
}

/** The claims of a push's VAPID token, if this key signed it. */
export function vapidClaims({ headers }: Received, publicKey: string) {
  const [, signed, signature] = /^vapid t=([^.]+\.[^.]+)\.([^,]+), k=/.exec(headers.authorization);
  const point = Buffer.from(publicKey, 'base64url');
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) => half.toString('base64url'));
  const key = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  const isSigned = verify(
    'sha256',
    Buffer.from(signed),
    { key, dsaEncoding: 'ieee-p1363' },
    Buffer.from(signature, 'base64url'),
  );
  return isSigned ? JSON.parse(Buffer.from(signed.split('.')[1], 'base64url').toString()) : undefined;
}
