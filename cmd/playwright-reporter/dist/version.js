"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.version = void 0;
/** The release of this package, which is also the server's. */
exports.version = '0.2.0';
