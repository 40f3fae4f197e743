import guideText from './guide.md?raw';
import skillTemplate from './skill.md?raw';

export const guide: string = guideText;

/** The skill, with links to the server at `url`. */
export function skillFor(url: string): string {
  return skillTemplate.replaceAll('{{url}}', () => url);
}
