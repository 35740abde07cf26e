/** The release of this package, which is also the server's. */
export declare const version = "0.2.0";
