import { render } from 'preact';
import { App } from './shell/app.tsx';
import { keepFocusInPage } from './shell/focus.ts';
import { reportHeight } from './shell/frame-height.ts';
import { applyTheme } from './shell/theme.tsx';

applyTheme();
keepFocusInPage();
reportHeight();
render(<App />, document.body.appendChild(document.createElement('div')));
