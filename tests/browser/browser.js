// The browser that the tests share, and its screens.

import { chromium } from "playwright-core";

const OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

export const DESKTOP = { viewport: { width: 1280, height: 860 } };
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

export const launch = () => chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", ...OFFLINE] });
