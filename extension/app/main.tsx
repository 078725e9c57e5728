import '../ui/styles/theme.css';
import './app.css';
import { type ComponentType, render, type VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import logo from '../icon.svg';
import { actOnce } from '../ui/act-once.ts';
import { useLoaded } from '../ui/hooks/use-loaded.ts';
import { keepFocus } from '../ui/keep-focus.ts';
import { Toasts } from '../ui/toast.tsx';
import { hrefTo, route, type ScreenProps } from './route.ts';
import { SCREENS } from './screens.ts';

const screens = import.meta.glob<ComponentType<ScreenProps>>('./*/screen.tsx', { import: 'Screen' });

function App(): VNode {
  const [name, ...path] = route.value;
  const current = SCREENS.find((entry) => entry.name === name) ?? SCREENS[0];
  const Screen = useLoaded([], async () => screens[`./${current?.name}/screen.tsx`]?.(), [current]);
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    document.title = `${current?.title} · Sitewake`;
    main.current?.focus();
  }, [current]);
  return (
    <>
      <nav class="sidebar stack" aria-label="Sitewake">
        <span class="brand">
          <img src={logo} alt="" width="26" height="26" />
          <span>Sitewake</span>
        </span>
        {SCREENS.map(
          ({ name, title, icon: Icon, Badge }) =>
            Icon && (
              <a
                key={name}
                href={hrefTo(name)}
                title={title}
                aria-current={name === current?.name ? 'page' : undefined}
              >
                <Icon size={18} />
                <span class="sidebar-label">{title}</span>
                {Badge && <Badge />}
              </a>
            ),
        )}
      </nav>
      <main ref={main} tabIndex={-1}>
        {Screen && <Screen path={path} />}
      </main>
      <Toasts />
    </>
  );
}

render(<App />, document.body);
keepFocus();
actOnce(window);
