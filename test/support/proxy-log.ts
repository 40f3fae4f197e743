const PROGRAMS = ['browser.exe', 'browser.exe *64', 'Mail.exe', 'sync-agent.exe'];
const TARGETS = [
  'www.example.com:80',
  'cdn.example.org:443',
  '192.0.2.7:8080',
  'r3---a1.video.example:443',
  'mail.example.net:993',
];
const PROXIES = ['gate.example.edu', 'socks.corp.example.com'];
const SIZES = ['0 bytes', '2210 bytes (2.15 KB)', '731 bytes', '5452595 bytes (5.20 MB)', '1 byte'];
const LIFETIMES = ['00:07', '<1 sec', '01:12:40'];

/** A made-up log of a desktop proxy client, in which each of 8 messages comes once in every round. */
export function proxyLog(rounds: number): string[] {
  return Array.from({ length: rounds }, (_, round) => {
    const pick = (values: string[], shift = 0) => values[(round + shift) % values.length];
    const proxy = `${pick(PROXIES)}:3128`;
    return [
      `open through proxy ${proxy} HTTPS`,
      `open through proxy ${proxy} SOCKS5`,
      `close, ${pick(SIZES)} sent, ${pick(SIZES, 2)} received, lifetime ${pick(LIFETIMES)}`,
      `error : Could not reach proxy ${proxy} - Could not resolve ${pick(PROXIES)} error ${11000 + round}`,
      `error : Could not reach proxy ${proxy} - the attempt timed out with error ${10060 + round}`,
      `error : Could not pass proxy ${proxy} - The target refused, status code ${500 + round}`,
      `error : Could not pass proxy ${proxy} - The proxy hung up.`,
      'error : The request was canceled.',
    ].map((message) => `${pick(PROGRAMS)} - ${pick(TARGETS)} ${message}`);
  }).flat();
}
