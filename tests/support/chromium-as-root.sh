#!/bin/sh
exec setpriv --bounding-set=-sys_nice --inh-caps=-sys_nice chromium-headless-shell "$@"
