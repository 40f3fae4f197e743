const FIELDS = [
  '#{pane_id}',
  '#{session_name}:#{window_index}.#{pane_index}',
  '#{&&:#{session_attached},#{&&:#{window_active},#{pane_active}}}',
  '#{pane_current_command}',
  '#{pane_current_path}',
];

/** Without `-u`, tmux replaces tabs and letters outside ASCII unless the locale is UTF-8. */
export const LIST_PANES = ['-u', 'list-panes', '-a', '-F', FIELDS.join('\t')];

export interface Pane {
  id: string;
  /** As the status line shows it and as `-t` takes it, such as "work:2.1". */
  name: string;
  isInView: boolean;
  command: string;
  folder: string;
}

export function panesIn(listing: string): Pane[] {
  return listing.split('\n').map((line) => {
    const [id = '', name = '', inView, command = '', folder = ''] = line.split('\t');
    return { id, name, isInView: inView === '1', command, folder };
  });
}

/**
 * The panes in which a prompt may just have been typed, for a harness whose hooks are not told. They run its
 * program, which npm starts through Node. Those in the folder are likelier, and then one that a person is looking at.
 */
export function likeliestPanes(panes: Pane[], program: string, folder: string | undefined): Pane[] {
  const preferences = [(pane: Pane) => pane.folder === folder, (pane: Pane) => pane.isInView];
  return preferences.reduce(
    (left, isLikelier) => (left.some(isLikelier) ? left.filter(isLikelier) : left),
    panes.filter(({ command }) => command === program || command === 'node'),
  );
}
