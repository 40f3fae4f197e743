export interface Failure {
  sort: string;
  subject: string | undefined;
}
export function failureIn(_title: string, _body: string): Failure | undefined {
  return undefined;
}
export function failureNamed(_name: string): (Failure & { subject: string }) | undefined {
  return undefined;
}
export function describeFailure(failure: Failure & { subject: string }): string {
  return failure.subject;
}
