"""The built-in functions that belong to the language, or that need its call stack."""

NAMES = {
    "operators": "plus minus times rdivide ldivide mtimes mrdivide mldivide power mpower uminus "
    "uplus not and or eq ne lt le gt ge transpose ctranspose colon horzcat vertcat cat",
    "printing": "disp display format sprintf fprintf clc more echo diary input",
    "workspace": "nargin nargout narginchk nargchk nargoutchk clear clearvars who whos exist "
    "isvarname iskeyword mfilename addpath rmpath genpath",
    "calling": "feval func2str str2func eval evalc evalin assignin str2num run onCleanup",
    "messages": "error warning lastwarn lasterr assert MException throw rethrow getReport",
}
