// Written by `udonasm asm --unity-project`. Delete this file to have it written anew.
// It follows the source of SDK 3.10.3, and has not been tried in the Unity editor.

using System;
using UnityEditor;
using UnityEngine;
using VRC.Udon;
using VRC.Udon.Editor.ProgramSources;

namespace Udonasm
{
    /// <summary>The source of a program that was compiled outside Unity.</summary>
    public class UdonasmProgramAsset : UdonProgramAsset
    {
        // A refresh stores `program` again, so that must be what the compiled asset holds now.
        protected override void RefreshProgramImpl()
        {
            program = serializedUdonProgramAsset != null ? serializedUdonProgramAsset.RetrieveProgram() : null;
        }

#if !SDK_WITHOUT_NETWORK_METADATA
        // A refresh stores this too.
        protected override VRC.SDK3.UdonNetworkCalling.NetworkCallingEntrypointMetadata[] GetLastNetworkCallingMetadata()
        {
            return serializedUdonProgramAsset != null ? serializedUdonProgramAsset.GetNetworkCallingMetadata() : null;
        }
#endif

        // The Inspector gives this to each exported variable of a new behaviour. `type` may be null.
        protected override object GetPublicVariableDefaultValue(string symbol, Type type)
        {
            if (program == null || !program.SymbolTable.HasAddressForSymbol(symbol))
            {
                return null;
            }

            object value = program.Heap.GetHeapVariable(program.SymbolTable.GetAddressFromSymbol(symbol));

            // `this` is a placeholder of another type, which an empty field stands for.
            if (!program.SymbolTable.GetSymbolType(symbol).IsInstanceOfType(value))
            {
                return null;
            }

            // Each behaviour edits an array of its own.
            Array array = value as Array;
            return array != null ? array.Clone() : value;
        }

        protected override void DrawProgramSourceGUI(UdonBehaviour udonBehaviour, ref bool dirty)
        {
            DrawInteractionArea(udonBehaviour);
            base.DrawProgramSourceGUI(udonBehaviour, ref dirty);
        }

        internal void ForgetProgram()
        {
            program = null;
        }
    }

    /// <summary>The SDK's Inspector isn't inherited by subclasses.</summary>
    [CustomEditor(typeof(UdonasmProgramAsset))]
    internal class UdonasmProgramAssetEditor : UdonProgramAssetEditor
    {
    }

    /// <summary>Makes the Inspector read a program again after udonasm has rebuilt it.</summary>
    internal class UdonasmReimport : AssetPostprocessor
    {
        private static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom)
        {
            foreach (UdonasmProgramAsset source in Resources.FindObjectsOfTypeAll<UdonasmProgramAsset>())
            {
                source.ForgetProgram();
            }
        }
    }
}
