#!/bin/sh
exec "${0%/*}/../galvan-sdk-tool" @name@ "$@"
