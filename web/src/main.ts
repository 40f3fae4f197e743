import './styles/base.css';
import { VueQueryPlugin } from '@tanstack/vue-query';
import { createApp } from 'vue';
import { queryClient } from './api/queries.ts';
import App from './App.vue';
import { router } from './router.ts';
import { applyTheme } from './shell/theme.ts';

applyTheme();
createApp(App).use(router).use(VueQueryPlugin, { queryClient }).mount('#app');
