# The list of public names. Editors read it, and so does __init__.py.

from matclust import matlab as matlab
from matclust import spss as spss
from matclust._compat.statset import statget as statget
from matclust._compat.statset import statset as statset
from matclust.check.compare import compare as compare
from matclust.distance.ismetric import ismetric as ismetric
from matclust.distance.kldiv import kldiv as kldiv
from matclust.distance.pdist import pdist as pdist
from matclust.distance.pdist2 import pdist2 as pdist2
from matclust.distance.squareform import squareform as squareform
from matclust.distance.vdm import vdm as vdm
from matclust.errors import InputError as InputError
from matclust.errors import MatclustError as MatclustError
from matclust.errors import MatclustWarning as MatclustWarning
from matclust.errors import TooLargeError as TooLargeError
from matclust.evaluation.evalclusters import addK as addK
from matclust.evaluation.evalclusters import compact as compact
from matclust.evaluation.evalclusters import evalclusters as evalclusters
from matclust.evaluation.evalclusters import increaseB as increaseB
from matclust.evaluation.members import members as members
from matclust.evaluation.silhouette import silhouette as silhouette
from matclust.graph.dbscan import dbscan as dbscan
from matclust.graph.spectralcluster import spectralcluster as spectralcluster
from matclust.hierarchy.cluster import cluster as cluster
from matclust.hierarchy.clusterdata import clusterdata as clusterdata
from matclust.hierarchy.clustergram import clustergram as clustergram
from matclust.hierarchy.cophenet import cophenet as cophenet
from matclust.hierarchy.dendrogram import dendrogram as dendrogram
from matclust.hierarchy.inconsistent import inconsistent as inconsistent
from matclust.hierarchy.linkage import linkage as linkage
from matclust.hierarchy.optimalleaforder import optimalleaforder as optimalleaforder
from matclust.hierarchy.scipy_trees import from_scipy as from_scipy
from matclust.hierarchy.scipy_trees import to_scipy as to_scipy
from matclust.hierarchy.ties import ties as ties
from matclust.io.load import load as load
from matclust.io.readmatrix import readmatrix as readmatrix
from matclust.io.readtable import readtable as readtable
from matclust.io.save import save as save
from matclust.io.writematrix import writematrix as writematrix
from matclust.io.writetable import writetable as writetable
from matclust.io.xlsread import xlsread as xlsread
from matclust.io.xlswrite import xlswrite as xlswrite
from matclust.mixture.fitgmdist import fitgmdist as fitgmdist
from matclust.mixture.gmdistribution import gmdistribution as gmdistribution
from matclust.mixture.methods import pdf as pdf
from matclust.mixture.methods import posterior as posterior
from matclust.mixture.methods import random as random
from matclust.neighbours.knnsearch import knnsearch as knnsearch
from matclust.neighbours.knnsearch import rangesearch as rangesearch
from matclust.partition.fcm import fcm as fcm
from matclust.partition.fcm_options import fcmOptions as fcmOptions
from matclust.partition.kmeans import kmeans as kmeans
from matclust.partition.kmedoids import kmedoids as kmedoids
from matclust.partition.subclust import subclust as subclust
from matclust.plot.gplotmatrix import gplotmatrix as gplotmatrix
from matclust.plot.gscatter import gscatter as gscatter
from matclust.projection.cmdscale import cmdscale as cmdscale
from matclust.projection.mdscale import mdscale as mdscale
from matclust.projection.pca import pca as pca
from matclust.projection.pca import princomp as princomp
from matclust.projection.pcacov import pcacov as pcacov
from matclust.projection.tsne import tsne as tsne
from matclust.sampling.distributions import mvnrnd as mvnrnd
from matclust.sampling.distributions import normrnd as normrnd
from matclust.sampling.distributions import unifrnd as unifrnd
from matclust.sampling.random import rand as rand
from matclust.sampling.random import randi as randi
from matclust.sampling.random import randn as randn
from matclust.sampling.random import randperm as randperm
from matclust.sampling.resampling import datasample as datasample
from matclust.sampling.resampling import randsample as randsample
from matclust.sampling.seeding import rng as rng
from matclust.stats.confusionmat import confusionmat as confusionmat
from matclust.stats.corr import corr as corr
from matclust.stats.corrcoef import corrcoef as corrcoef
from matclust.stats.crosstab import crosstab as crosstab
from matclust.stats.grp2idx import grp2idx as grp2idx
from matclust.stats.grpstats import grpstats as grpstats
from matclust.stats.mahal import mahal as mahal
from matclust.stats.mapminmax import mapminmax as mapminmax
from matclust.stats.normalize import normalize as normalize
from matclust.stats.tabulate import tabulate as tabulate
from matclust.stats.zscore import zscore as zscore

__version__: str

# `random` is left out, so that `from matclust import *` does not hide Python's module of that name.
__all__ = [
    "InputError",
    "MatclustError",
    "MatclustWarning",
    "TooLargeError",
    "addK",
    "cluster",
    "clusterdata",
    "clustergram",
    "cmdscale",
    "compact",
    "compare",
    "confusionmat",
    "cophenet",
    "corr",
    "corrcoef",
    "crosstab",
    "datasample",
    "dbscan",
    "dendrogram",
    "evalclusters",
    "fcm",
    "fcmOptions",
    "fitgmdist",
    "from_scipy",
    "gmdistribution",
    "gplotmatrix",
    "grp2idx",
    "grpstats",
    "gscatter",
    "inconsistent",
    "increaseB",
    "ismetric",
    "kldiv",
    "kmeans",
    "kmedoids",
    "knnsearch",
    "linkage",
    "load",
    "mahal",
    "mapminmax",
    "mdscale",
    "members",
    "mvnrnd",
    "normalize",
    "normrnd",
    "optimalleaforder",
    "pca",
    "pcacov",
    "pdf",
    "pdist",
    "pdist2",
    "posterior",
    "princomp",
    "rand",
    "randi",
    "randn",
    "randperm",
    "randsample",
    "rangesearch",
    "readmatrix",
    "readtable",
    "rng",
    "save",
    "silhouette",
    "spectralcluster",
    "squareform",
    "statget",
    "statset",
    "subclust",
    "tabulate",
    "ties",
    "to_scipy",
    "tsne",
    "unifrnd",
    "vdm",
    "writematrix",
    "writetable",
    "xlsread",
    "xlswrite",
    "zscore",
]
