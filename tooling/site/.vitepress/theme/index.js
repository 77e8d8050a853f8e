import './scene.css';

export { default } from 'vitepress/theme-without-fonts';
